#include "tool/export/gzip.h"

#include <zlib.h>

#include <new>

#include "tool/profile/errors.h"

namespace jloupe::tool {

std::string gzip(std::string_view bytes) {
  constexpr std::size_t kLargest = std::size_t{2} << 30;
  if (bytes.size() > kLargest) {
    throw Failure("the output would be over 2 GB.", "Convert fewer files, or add a filter.");
  }
  // Higher levels take twice as long on stacks, and save little.
  constexpr int kLevel = 3;
  constexpr int kWindowWithGzipHeader = MAX_WBITS + 16;
  z_stream stream{};
  if (deflateInit2(&stream, kLevel, Z_DEFLATED, kWindowWithGzipHeader, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace jloupe::tool
