#include "tool/analysis/tables/tree.h"
#include "tool/export/views/parts.h"
#include "tool/export/views/writers.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

constexpr double kDefaultShare = 0.01;

TreeLimits forTree(RowLimits limits) {
  return {limits.smallest_value, limits.most_rows};
}

// Only a fork indents. An only child stands right under its parent, so that stacks hundreds of
// frames deep still fit the screen.
class Branches {
 public:
  std::string before(const TreeNode& node) {
    margins_.resize(node.depth);
    margin_.resize(margins_.empty() ? 0 : margins_.back());
    std::string prefix = margin_;
    if (!node.is_first || !node.is_last) {
      prefix += node.is_last ? "`- " : "|- ";
      margin_ += node.is_last ? "   " : "|  ";
    }
    margins_.push_back(margin_.size());
    return prefix;
  }

 private:
  std::string margin_;
  std::vector<std::size_t> margins_;  // Its length below each ancestor.
};

bool hasCalls(const Selection& selection) {
  return selection.track().kind().countsCalls();
}

std::string callsHeading(const Selection& selection) {
  return hasCalls(selection) ? "      Calls  " : "";
}

std::string callsCell(const Selection& selection, const TreeNode& node) {
  if (!hasCalls(selection)) return "";
  return fmt::format("{:>11}  ", node.calls == 0 ? "" : std::to_string(node.calls));
}

void writePruned(bool pruned, Output& out) {
  if (pruned) out.write("Smaller branches are hidden. --min-share 0 shows all.\n");
}

}  // namespace

void treeText(const Selection& selection, const ViewOptions& options, Output& out) {
  writeHeadline(selection, out);
  out.print("{}\n", out.bold(amountHeading("Total") + "   Self  " + callsHeading(selection) +
                             "Method, above those that it calls"));
  Branches branches;
  const auto write = [&](const TreeNode& node) {
    out.print("{} {:>6}  {}{}{}{}\n", amountColumns(selection, node.total),
              node.self == 0 ? "" : formatShare(node.self, selection.total().value),
              callsCell(selection, node), branches.before(node),
              printable(selection.profile().stacks[node.method]),
              node.is_folded ? "  (more callees under [folded])" : "");
  };
  const TreeLimits limits = forTree(textLimits(selection, options, 0, kDefaultShare));
  writePruned(visitCallTree(selection, limits, write), out);
}

void treeJson(const Selection& selection, const ViewOptions& options, JsonWriter& json) {
  json.key("rows").array([&] {
    visitCallTree(selection, forTree(jsonLimits(selection, options)), [&](const TreeNode& node) {
      json.object([&] {
        json.member("method", selection.profile().stacks[node.method]);
        json.member("depth", node.depth);
        json.member("self", node.self);
        json.member("total", node.total);
        if (!hasCalls(selection)) return;
        json.member("calls", node.calls);
        json.member("folded", node.is_folded);
      });
    });
  });
}

void callersText(const Selection& selection, const ViewOptions& options, Output& out) {
  // The default limit is relative to what was asked for, or a small method would show nothing.
  double default_share = kDefaultShare / 2;
  if (!options.methods.empty()) {
    std::uint64_t largest = 0;
    visitCallerTree(selection, options.methods, {.most_children = 1},
                    [&](const TreeNode& node) { largest = std::max(largest, node.total); });
    default_share = 2 * kDefaultShare * shareOf(largest, selection.total().value);
  }
  writeHeadline(selection, out);
  out.print("{}\n", out.bold(amountHeading(options.methods.empty() ? "Self" : "Total") + "  " +
                             callsHeading(selection) + "Method, above those that call it"));
  Branches branches;
  const auto write = [&](const TreeNode& node) {
    out.print("{}  {}{}{}\n", amountColumns(selection, node.total), callsCell(selection, node),
              branches.before(node), printable(selection.profile().stacks[node.method]));
  };
  const TreeLimits limits = forTree(textLimits(selection, options, 10, default_share));
  writePruned(visitCallerTree(selection, options.methods, limits, write), out);
}

void callersJson(const Selection& selection, const ViewOptions& options, JsonWriter& json) {
  const auto write = [&](const TreeNode& node) {
    json.object([&] {
      json.member("method", selection.profile().stacks[node.method]);
      json.member("depth", node.depth);
      json.member("total", node.total);
      if (hasCalls(selection)) json.member("calls", node.calls);
    });
  };
  json.key("rows").array([&] {
    visitCallerTree(selection, options.methods, forTree(jsonLimits(selection, options)), write);
  });
}

}  // namespace jloupe::tool
