/** What a row's figure must be: jloupe's median, or its ratio to the peer's. */
record Target(boolean isRatio, double least, double most) {
  static Target atMost(double most) {
    return new Target(false, Double.NEGATIVE_INFINITY, most);
  }

  static Target atLeast(double least) {
    return new Target(false, least, Double.POSITIVE_INFINITY);
  }

  static Target between(double least, double most) {
    return new Target(false, least, most);
  }

  static Target ratioAtMost(double most) {
    return new Target(true, Double.NEGATIVE_INFINITY, most);
  }

  /** It multiplies, since a peer's cost can be lost in the noise, and so be 0 or less. */
  boolean isMetBy(double own, double peer) {
    return isRatio ? own <= most * Math.max(peer, 0) : own >= least && own <= most;
  }

  @Override
  public String toString() {
    if (Double.isInfinite(most))
      return "At least " + Table.number(least);
    if (Double.isInfinite(least))
      return (isRatio ? "A ratio of " : "At most ") + Table.number(most);
    return Table.number(least) + " to " + Table.number(most);
  }
}
