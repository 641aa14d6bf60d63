#pragma once

#include <ecuda/ecuda.hpp>
