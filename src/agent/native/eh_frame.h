#pragma once

#include <cstdint>

#include "agent/arch/address.h"

namespace jloupe::agent {

// What .eh_frame holds for one function: its FDE, and the CIE that the FDE shares with others.
struct FrameDescription {
  AddressRange function;
  AddressRange common_program;
  AddressRange program;
  std::uint32_t code_alignment = 0;
  std::int16_t data_alignment = 0;
  std::uint8_t address_encoding = 0;
  bool is_signal_frame = false;
};

// Searches the table in .eh_frame_hdr. False if no description covers `pc`. Signal-safe.
bool findFrameDescription(Address eh_frame_hdr, Address pc, FrameDescription& description);

}  // namespace jloupe::agent
