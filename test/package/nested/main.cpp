#include <dstl/vector.hpp>

dstl::vector<int> first_three();

int main() { return first_three().back() == 3 ? 0 : 1; }
