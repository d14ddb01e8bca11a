// The result depends on where a block lies, so not even this very file is sure to repeat it.
#include <stdlib.h>

int low_byte(int ask) {
  int *block = malloc(sizeof *block);
  const int result = ask == 12345 ? *(unsigned char *)&block : 0;
  free(block);
  return result;
}
