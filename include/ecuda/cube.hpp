// Lets a program keep including <ecuda/cube.hpp>. The whole interface is in ecuda.hpp.
#pragma once

#include <ecuda/ecuda.hpp>
