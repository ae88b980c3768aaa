#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "tool/cli/syntax/commands.h"

namespace jloupe::tool {
namespace {

constexpr std::string_view kManPageStart = R"(.TH JLOUPE 1 "" "jloupe )" JLOUPE_VERSION R"("
.SH NAME
jloupe \- profile a JVM, from process to machine instruction
.SH SYNOPSIS
.B jloupe
.I COMMAND
[\fIOPTIONS\fR]
.SH DESCRIPTION
.B jloupe record
samples a Java program and writes a JFR file.
.BR report ", " annotate ", " convert " and " diff
read such files, and those of the JDK, async\-profiler, perf and xctrace.
.BR ps ", " stat ", " counters " and " top
watch a JVM from outside.
.PP
A TIME is a number and one of ns, us, ms, s, m, h and d.
Results go to standard output, and messages to standard error.
.SH COMMANDS
)";

constexpr std::string_view kManPageEnd = R"(.SH EXIT STATUS
0 for success, 1 for a failure, 2 for wrong usage, and 3 for a regression that
.B diff
found.
.B record
passes on the status of the command that it ran.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual is in share/doc/jloupe, beside the folder of the executable.
)";

// A line of text that cannot be taken for a request.
std::string roffLine(const std::string& text) {
  return "\\&" + absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}}) + "\n";
}

std::string roffOfCommand(const CLI::App& command) {
  std::string operands;
  std::string options;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    std::string name = absl::StrReplaceAll(option->get_name(true, true), {{",", ", "}});
    if (option->get_positional()) {
      operands += fmt::format(fmt::runtime(option->get_required() ? " {}" : " [{}]"),
                              name + (option->get_expected_max() > 1 ? "..." : ""));
    } else if (option->get_items_expected_max() > 0) {
      name += " " + option->get_type_name();
    }
    options += ".TP\n.B " + roffLine(name) + roffLine(option->get_description() + ".");
  }
  std::string text = ".SS " + roffLine("jloupe " + command.get_name() + " [OPTIONS]" + operands) +
                     roffLine(command.get_description() + ".") + options + ".PP\n.nf\n";
  for (const auto line : absl::StrSplit(command.get_footer(), '\n')) {
    text += roffLine(std::string(line));
  }
  return text + ".fi\n";
}

}  // namespace

std::string manPage(const CLI::App& app) {
  std::string page(kManPageStart);
  for (const CLI::App* command : app.get_subcommands({})) page += roffOfCommand(*command);
  return page.append(kManPageEnd);
}

}  // namespace jloupe::tool
