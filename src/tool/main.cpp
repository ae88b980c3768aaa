#include "tool/cli/run.h"

int main(int argc, char** argv) {
  return jloupe::tool::runCommandLine({argv + 1, argv + argc});
}
