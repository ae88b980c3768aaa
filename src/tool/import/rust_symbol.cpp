#include "tool/import/rust_symbol.h"

#include <absl/strings/str_replace.h>

#include "tool/import/lines.h"

namespace jloupe::tool {

std::string withoutRustMangling(std::string_view symbol) {
  constexpr std::string_view kHashMark = "::h";
  constexpr std::size_t kHashLength = kHashMark.size() + 16;
  const std::size_t end = symbol.size() - kHashLength;
  if (symbol.size() <= kHashLength || !symbol.substr(end).starts_with(kHashMark) ||
      !parseHex(symbol.substr(end + kHashMark.size()))) {
    return std::string(symbol);
  }
  const std::size_t start = symbol.starts_with("_$") ? 1 : 0;
  return absl::StrReplaceAll(std::string(symbol.substr(start, end - start)), {{"..", "::"},
                                                                              {"$LT$", "<"},
                                                                              {"$GT$", ">"},
                                                                              {"$LP$", "("},
                                                                              {"$RP$", ")"},
                                                                              {"$RF$", "&"},
                                                                              {"$BP$", "*"},
                                                                              {"$C$", ","},
                                                                              {"$u20$", " "},
                                                                              {"$u27$", "'"},
                                                                              {"$u2b$", "+"},
                                                                              {"$u3b$", ";"},
                                                                              {"$u5b$", "["},
                                                                              {"$u5d$", "]"},
                                                                              {"$u7b$", "{"},
                                                                              {"$u7d$", "}"}});
}

}  // namespace jloupe::tool
