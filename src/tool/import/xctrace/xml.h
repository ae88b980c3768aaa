#pragma once

#include <string_view>

#include "tool/import/input.h"

namespace jloupe::tool::xctrace {

// The attributes of an element.
class Attributes {
 public:
  explicit Attributes(const char** pairs) : pairs_(pairs) {}

  // Empty if it is absent.
  std::string_view operator[](const char* name) const;

 private:
  const char** pairs_;
};

// Any of these may throw.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  // Returns whether the element's text is wanted.
  virtual bool start(std::string_view name, Attributes attributes) = 0;
  virtual void end(std::string_view text) = 0;
};

// Reads the element that starts at the input's first byte. So there is no DTD, and no entity but
// XML's own. Returns false if it is cut short. Throws Failure.
bool readXml(Input& input, std::size_t lines_before, XmlHandler& handler);

}  // namespace jloupe::tool::xctrace
