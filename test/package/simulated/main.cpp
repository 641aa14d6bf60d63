int count_threads();

int main() { return count_threads() == 64 ? 0 : 1; }
