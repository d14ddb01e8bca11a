#define List GSList
#define LIST(name) g_slist_##name
#include "calls.h"
