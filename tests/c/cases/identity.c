// The reference for identity_flaws.c.
void idle(int n) {
}

long identity(long n) {
  return n;
}
