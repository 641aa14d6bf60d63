// Calls a function that the simulator lacks. The error must give the line of the call.
__global__ void nothing() {}

int main() {
  nothing<<<1,  // The rewriter joins the lines of a launch.
            1>>>();
  cudaGraphLaunch(nullptr, nullptr);
}
