package dev.pannier.source.polled;

import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The one rule for when a reading can be trusted. A page skips a record when one before it leaves
 * its place, and nothing in that pass need show it. So a pass that may have shifted is made again,
 * until one finds every key of the pass before where it was.
 */
public final class PassConfirmation {
  public static final int MOST = 4;

  private PassConfirmation() {}

  /**
   * Reads as often as it takes, and returns whether the result is confirmed.
   *
   * @param pass makes one pass, and notes its keys
   * @param skipIsFinal whether a skipped record would not come again, as behind a watermark
   * @param suspicious whether the first pass shows a key twice or would delete. It takes a
   *     comparison in the warehouse, so it is asked only where it decides
   */
  public static boolean read(
      Supplier<KeySequence> keys,
      Function<KeySequence, PassStability> pass,
      boolean skipIsFinal,
      BooleanSupplier suspicious) {
    KeySequence latest = keys.get();
    try {
      boolean trusted =
          switch (pass.apply(latest)) {
            case STEADY -> true;
            case STOPPED_AT_PRESENT -> !suspicious.getAsBoolean();
            case MAY_HAVE_SHIFTED -> !skipIsFinal && !suspicious.getAsBoolean();
            case SHIFTED, MAY_BE_CUT_OFF, OVERLAPPED -> false;
          };
      for (int made = 1; !trusted && made < MOST; made++) {
        try (KeySequence before = latest) {
          latest = keys.get();
          trusted =
              switch (pass.apply(latest)) {
                case STEADY -> true;
                // That it got further than the one before does not show that it got to the end.
                case MAY_BE_CUT_OFF -> latest.hasSameKeys(before);
                case OVERLAPPED -> {
                  latest.refuseSameOverlapAs(before);
                  yield false;
                }
                default -> latest.confirms(before);
              };
        }
      }
      return trusted;
    } finally {
      latest.close();
    }
  }
}
