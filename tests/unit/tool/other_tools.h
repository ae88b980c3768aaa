#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "unit/tool/support.h"

// What the tests of xctrace's, perf's and PrintAssembly's files share.

namespace jloupe::tool {

class OtherTools : public InFolder {
 protected:
  nlohmann::json ask(const std::string& arguments) {
    const Outcome outcome = shell("jloupe " + arguments + " --json");
    EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  std::string refusalOf(const std::string& arguments) {
    const Outcome outcome = shell("jloupe " + arguments);
    EXPECT_EQ(outcome.status, 1) << arguments;
    return outcome.err;
  }

  // `command` reads the file x, or standard input.
  void expectSameInEveryForm(const std::string& command, const std::string& text) {
    write("x", text);
    const Outcome clean = shell(command + " x");
    ASSERT_EQ(clean.status, 0) << clean.err;
    EXPECT_EQ(shell(command + " - < x").out, clean.out);
    for (const std::string& form :
         {absl::StrReplaceAll(text, {{"\n", "\r\n"}}), "\xef\xbb\xbf" + text, gzipped(text),
          "Exported by our build, run 3\n\n" + text + "\n\n", text.substr(0, text.size() - 1)}) {
      write("x", form);
      const Outcome outcome = shell(command + " x");
      EXPECT_EQ(outcome.out, clean.out) << form.substr(0, 40);
      EXPECT_EQ(outcome.err, clean.err) << form.substr(0, 40);
    }
  }
};

inline std::vector<std::string> column(const nlohmann::json& rows, const char* name) {
  std::vector<std::string> values;
  for (const auto& row : rows)
    values.push_back(row[name].is_string() ? row[name].get<std::string>() : row[name].dump());
  return values;
}

inline std::string xctraceTable(const std::string& rows,
                                const std::string& schema = "time-profile") {
  return "<?xml version=\"1.0\"?>\n<trace-query-result>\n<node xpath='//trace-toc[1]'><schema "
         "name=\"" +
         schema + "\"><col><mnemonic>time</mnemonic></col></schema>\n" + rows +
         "</node></trace-query-result>\n";
}

// The first row must have `is_first`. The rest is its weight and its stack.
inline std::string xctraceRow(std::uint64_t time, const std::string& rest, bool is_first = false) {
  constexpr const char* kThread =
      R"x(<thread id="1" fmt="Java: worker (0x2a) (java, pid: 7)"><tid id="2" fmt="0x2a">42</tid>)x"
      R"x(<process id="3" fmt="java (7)"><pid id="4" fmt="7">7</pid></process></thread>)x";
  return fmt::format("<row><sample-time>{}</sample-time>{}<process ref=\"3\"/>{}</row>\n", time,
                     is_first ? kThread : "<thread ref=\"1\"/>", rest);
}

// It starts 1,700,000,000 seconds after the epoch.
inline std::string xctraceContents(const std::string& table = "schema=\"time-profile\"") {
  return "<?xml version=\"1.0\"?>\n<trace-toc><run number=\"1\"><info><target><device "
         "name=\"Mac\"/>"
         "<process name=\"java\" pid=\"7\" return-exit-status=\"5\"/></target><summary>"
         "<start-date>2023-11-14T23:13:20.000+01:00</start-date></summary></info>"
         "<processes><process name=\"kernel\" pid=\"0\"/></processes><data><table "
         "schema=\"tick\"/><table " +
         table + "/></data></run></trace-toc>\n";
}

// Eight bytes of AArch64: `sdiv x0, x0, x1` from App.divide, then `ret`.
inline std::string armMethod(const std::string& name, int id, int millis,
                             std::uint64_t address = 0x10000) {
  return fmt::format(
      "Compiled method (c2) {2} {1} 4 App::{0} (9 bytes)\n"
      " main code      [{3:#018x},{4:#018x}] = 8\n"
      "[MachCode]\n[Verified Entry Point]\n"
      "  {3:#018x}: ;*ldiv {{reexecute=0}}\n"
      "                      ; - App::divide@2 (line 22)\n"
      "                      ; - App::{0}@9 (line 16)\n"
      "  {3:#018x}: 000c c19a | c003 5fd6 \n[/MachCode]\n",
      name, id, millis, address, address + 8);
}

// Of process 7, which started when xctraceContents() did.
inline std::string hotspotLog(const std::string& text) {
  return "<?xml version='1.0' encoding='UTF-8'?>\n"
         "<hotspot_log version='160 1' process='7' time_ms='1700000000000'>\n<tty>\n" +
         text + "</tty>\n<hotspot_log_done stamp='20.000'/>\n</hotspot_log>\n";
}

}  // namespace jloupe::tool
