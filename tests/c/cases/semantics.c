// Each function must return and print the same under the interpreter as when it is compiled.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

long conversions(int a, int b) {
  const unsigned char low = (unsigned char)a;
  const short middle = (short)(b * 1000);
  const _Bool truth = a;
  return low + middle + truth + (long)(uint32_t)b + (int8_t)(a * 50) + (a < (unsigned)b) + 'x';
}

static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
static int first(int a) { return a; }
static int (*const operations[])(int, int) = {add, &subtract, (int (*)(int, int))first};
static int apply(int f(int, int), int a, int b) { return f ? (**f)(a, b) : -1; }
static int (*choose(int a))(int, int) { return a > 4 ? NULL : operations[(a + 3) % 3]; }

long function_pointers(int a, int b) {
  struct { int (*compare)(const char *, const char *); void (*release)(void *); } with = {strcmp, free};
  int *block = malloc(sizeof *block);
  with.release(block);
  const int applied = apply(choose(a), a, b), order = with.compare("b", a > 0 ? "a" : "c");
  return applied * 100 + (choose(b) == add) + 2 * !choose(b) + 4 * (order > 0);
}

long strings(int a, int b) {
  static const char *const words[] = {"", "a", "ab", "Ab", "pear", "a\0b", "\t\"\\\a", "é", " -12x", "ea"};
  const char *x = words[a + 3], *y = words[b + 3];
  char text[32] = "<", small[] = {"four"}, exact[2] = "ab";
  char *copy = strdup(x), *part = strndup(y, 2);
  strcat(strncat(strcat(text, copy), y, 1), part);
  strncpy(small, x, 3);
  printf("%s|%-6s|%5.2s|%.2s|%3s|%s\n", text, small, y, exact, "x", __func__);
  const int needed = snprintf(text, (size_t)(b + 3), "%s:%d%%", x, a);
  puts(text);
  sprintf(text, "%zu %zu %zu %zu %d", strlen(x), strnlen(y, 1), strspn(x, y), strcspn(x, y), atoi(x));
  fputs(text, stdout);
  const char *found[] = {strchr(x, 'a'), strrchr(x, *y), strstr(x, y), strpbrk(x, y)};
  for (int i = 0; i < 4; i++)
    printf(" %ld", found[i] ? found[i] - x : -1);
  free(copy);
  free(part);
  return needed + 100 * (strcmp(x, y) < 0) + 200 * !strncmp(x, y, 1) + 400 * !strcasecmp(x, y) +
         1000 * "xyz"[a & 3];
}

long operators(int a, int b) {
  const unsigned u = (unsigned)a * 2654435761U;
  long sum = (u >> 7) ^ (u << 3 | (unsigned)b);
  if (b != 0)
    sum += a / b * 100 + a % b + u / (unsigned)b;
  return sum + (a >> 1) + (~a & 0x55) - -b + !a + (a && b) + (a || b) +
         (UINT64_MAX / 3 > (uint64_t)a);
}

long assignments(int a, int b) {
  unsigned char c = 250;
  short s = -3;
  _Bool flag = 0;
  int x = a, y;
  c += b;
  c <<= 1;
  s *= 1000U;
  flag |= a & 2;
  y = x++;
  y += --x * 3;
  y -= (x = b, x + 1);
  y += x ? y : c;
  return c++ * 7 + s + flag + y;
}

long loops(int a, int b) {
  long sum = 0;
  int i = 0;
  for (; i < a;)
    sum += i++;
  for (i = 3;; i--)
    if (i < b || i < -5)
      break;
  for (sum *= 2; i < 9; i++) {
    if (i % 2)
      continue;
    do
      sum += i;
    while (sum % 3 == 0 && sum++ < 50);
  }
  for (;; sum++)
    if (sum % 7 == 0 || sizeof "for (;;)" == 0)
      return sum;
}

long jumps(int a, int b) {
  enum { ONE = 1, TEN = 10 };
  long sum = 0;
again:
  switch (a) {
  case -1:
    sum += 5;
    __attribute__((fallthrough));
  default:
    sum += TEN;
    break;
  case ONE:
    while (b > 0) {
      b--;
    case 2:
      sum += 100;
    }
    break;
  case 3 ... 5: {
    int kept = a--;
    int *address = &kept;
    sum += *address;
    goto again;
  }
  }
  return sum;
}

struct point {
  char tag;
  int x, y;
  struct {
    long inner[3];
  };
  double ignored;
};

long structs(int a, int b) {
  struct point p = {'p', .y = a, {{1, [2] = b}}}, q;
  struct point *r = &q;
  q = p;
  *r = (struct point){.x = r->y, .y = r->x, {{r->inner[2]}}};
  int *y = (int *)((char *)r + offsetof(struct point, y));
  return p.tag + p.x * 3 + *y * 5 + q.x + q.inner[0] * 7 + p.inner[1] + (long)sizeof q;
}

static int table[2][3] = {{1, 2, 3}, {4}};
static int *const second_row = table[1];

static int total(const int values[], size_t count) {
  int sum = 0;
  for (const int *at = values; at < values + count; at++)
    sum += *at * (int)(at - values + 1);
  return sum;
}

long arrays(int a, int b) {
  static int calls;
  int local[4] = {a, b};
  int *block = calloc(5, sizeof *block);
  for (int i = 0; i < 4; i++)
    *(block + 4 - i) = i[local] + table[i % 2][i % 3];
  second_row[2] += ++calls;
  const int sum = total(block, 5) + total(second_row, 3) + (int)(&local[4] - local);
  free(block);
  return sum;
}

static int ackermann(int m, int n) {
  return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}

long printing(int a, int b) {
  printf("[%d|%5u|%-4x|%+03d|%c|%lld|%zu|%hhd|%s|100%%]\t\a\"\\", a, (unsigned)b, (unsigned)a, b,
         'a' + (a & 7), a * 3000000000LL, (size_t)b, a * 99, "text");
  putchar('0' + (b & 3));
  fputs("é", stdout);
  puts("");
  return ackermann(a & 1, b & 3);
}
