#include <algorithm>
#include <map>

#include "tool/export/jip/jip.h"
#include "tool/export/jip/jip_model.h"
#include "tool/profile/text.h"

// Other programs parse this, so the headings and columns are JIP's.

namespace jloupe::tool {
namespace {

struct JipMethod {
  std::string name;
  std::uint64_t calls = 0;
  std::uint64_t net = 0;
  double percent = 0;  // Of its thread's time.
};

double millisOf(std::uint64_t nanos) {
  return static_cast<double>(nanos) / 1e6;
}

bool isShorter(std::uint64_t nanos, std::optional<Duration> limit) {
  return limit && nanos < static_cast<std::uint64_t>(limit->count());
}

std::string describeLimit(std::size_t most, std::optional<Duration> shortest) {
  if (shortest) return "Compact";
  return most == SIZE_MAX ? "Unlimited" : std::to_string(most);
}

void writeBox(std::size_t width, std::initializer_list<std::string> lines, Output& out) {
  out.print("+{:-<{}}\n", "", width);
  for (const std::string& line : lines) out.print("| {}\n", line);
  out.print("+{:-<{}}\n", "", width);
}

void writeClosedBox(std::size_t width, std::string_view title, Output& out) {
  out.print("\n+{0:-<{1}}+\n| {2:{3}}|\n+{0:-<{1}}+\n\n", "", width, title, width - 1);
}

void writeJipTree(const Profile& profile, const jip::ThreadTree& tree, const JipLayout& layout,
                  Output& out) {
  std::size_t interaction = 0;
  std::uint64_t whole = 0;
  for (const jip::Node& node : tree.nodes) {
    if (node.depth == 0) {
      whole = node.total;
      const std::string number =
          ++interaction == 1 ? "" : fmt::format(" (interaction #{})", interaction);
      writeBox(30, {fmt::format("Thread: {}{}", tree.id, number)}, out);
      out.write(
          "              Time            Percent    \n"
          "       ----------------- ---------------\n"
          " Count    Total      Net   Total     Net  Location\n"
          " =====    =====      ===   =====     ===  =========\n");
    }
    if (node.depth >= layout.most_levels || isShorter(node.total, layout.shortest_frame)) continue;
    const jip::Name name = jip::nameOf(profile, node.frame, layout.has_signatures);
    const double net_percent = 100 * shareOf(node.net, whole);
    std::string margin;
    for (std::size_t level = 0; level < node.depth; ++level) margin += "| ";
    out.print("{:6} {:8.1f} {:8.1f} {:7.1f} {:>7}  {}+--{}\t({})\n", node.calls,
              millisOf(node.total), millisOf(node.net), 100 * shareOf(node.total, whole),
              net_percent < 0.1 ? "" : fmt::format("{:.1f}", net_percent), margin,
              printable(name.type + ":" + name.method), printable(name.package));
  }
}

void writeJipMethods(std::vector<JipMethod> methods, const JipLayout& layout, Output& out) {
  std::ranges::stable_sort(methods, std::greater(), [](const JipMethod& method) {
    return std::pair(method.net, method.calls);
  });
  methods.resize(std::min(methods.size(), layout.most_methods));
  out.write(
      "               Net\n"
      "          ------------\n"
      " Count     Time    Pct  Location\n"
      " =====     ====    ===  ========\n");
  for (const auto& [name, calls, net, percent] : methods) {
    if (isShorter(net, layout.shortest_method)) break;
    out.print("{:6} {:8.1f}  {:5.1f}  {}\n", calls, millisOf(net), percent, printable(name));
  }
}

std::vector<JipMethod> summedByName(const std::vector<JipMethod>& frames) {
  std::map<std::string_view, JipMethod> sums;
  for (const JipMethod& frame : frames) {
    JipMethod& sum = sums[frame.name];
    sum = {frame.name, sum.calls + frame.calls, sum.net + frame.net, sum.percent + frame.percent};
  }
  std::vector<JipMethod> methods;
  methods.reserve(sums.size());
  for (const auto& [name, sum] : sums) methods.push_back(sum);
  return methods;
}

}  // namespace

void writeJipText(const Selection& selection, const JipLayout& layout, const std::string& file,
                  Output& out) {
  const Profile& profile = selection.profile();
  const std::vector<jip::ThreadTree> trees = jip::treesOf(selection);
  writeBox(70, {" File: " + printable(file), " Date: " + jip::dateOf(profile, "%Y.%m.%d %T %p")},
           out);
  out.write("\n");
  if (layout.has_trees) {
    writeBox(30,
             {"Thread depth limit: " + describeLimit(layout.most_levels, layout.shortest_frame)},
             out);
    for (const jip::ThreadTree& tree : trees) writeJipTree(profile, tree, layout, out);
  }

  std::vector<JipMethod> frames;
  for (const jip::ThreadTree& tree : trees) {
    for (const jip::Node& node : tree.nodes) {
      if (profile.stacks[node.frame].kind == FrameKind::Mark) continue;
      frames.push_back({jip::nameOf(profile, node.frame, layout.has_signatures).full(), node.calls,
                        node.net, 100 * shareOf(node.net, tree.total)});
    }
  }
  out.write("\n");
  writeBox(38,
           {"Most expensive methods (by net time)",
            "Frame Count Limit: " + describeLimit(layout.most_methods, layout.shortest_method)},
           out);
  out.write("\n");
  writeJipMethods(frames, layout, out);
  writeClosedBox(38, "Most expensive methods summarized", out);
  writeJipMethods(summedByName(frames), layout, out);

  if (profile.findTrack(kAllocationsEvent) == nullptr) return;
  writeClosedBox(33, "Object Allocation", out);
  out.write("     Count Class Name\n     ===== ==========\n");
  for (const auto& [name, objects] : jip::allocationsOf(selection)) {
    out.print("{:10}  {}\n", objects, printable(name));
  }
}

}  // namespace jloupe::tool
