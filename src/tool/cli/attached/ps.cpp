#include <unistd.h>

#include "tool/attach/find_jvm.h"
#include "tool/attach/jvm_description.h"
#include "tool/cli/commands/monitoring.h"
#include "tool/monitor/jvm_formats.h"

namespace jloupe::tool {

int run(const PsCommand& command) {
  std::vector<JvmDescription> jvms;
  attach::forEachJvm([&](const attach::Process& process, const attach::JvmState& state) {
    JvmDescription jvm = attach::describeJvm(process, state);
    if (!process.hasEnded()) jvms.push_back(std::move(jvm));
  });
  Output out(STDOUT_FILENO, "standard output");
  command.json ? writeJvmsAsJson(jvms, out) : writeJvmTable(jvms, out);
  out.flush();
  return 0;
}

}  // namespace jloupe::tool
