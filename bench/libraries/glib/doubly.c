#define List GList
#define LIST(name) g_list_##name
#include "calls.h"
