// Built twice, once with READER. The two share data by a name that does not show its type.
#include <dstl/runtime/config.hpp>

#ifdef READER
extern int shared_global;
int main() { return shared_global; }
#else
int shared_global = 0;
#endif
