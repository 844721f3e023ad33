#pragma GCC system_header
#include "header_behind_system_pragma_inner.h"
