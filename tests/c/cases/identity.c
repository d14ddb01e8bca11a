// The reference for identity_flaws.c.
long identity(long n) {
  return n;
}
