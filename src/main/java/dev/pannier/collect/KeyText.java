package dev.pannier.collect;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pannier.io.Json;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one text that stands for a key or a scope, short enough for any index. */
public final class KeyText {
  private static final int LONGEST = 200;
  private static final int KEPT_OF_LONG = 100;

  private KeyText() {}

  /** Joins canonical parts, so that (1, 23) is not (12, 3). */
  public static String of(List<? extends @Nullable String> parts) {
    String text;
    if (parts.size() == 1 && parts.get(0) != null) {
      text = parts.get(0);
    } else {
      ArrayNode array = Json.array();
      parts.forEach(array::add);
      text = array.toString();
    }
    int storable = 0;
    while (storable < text.length()
        && text.charAt(storable) != 0
        && !Character.isSurrogate(text.charAt(storable))) {
      storable++;
    }
    if (storable == text.length() && storable <= LONGEST) {
      return text;
    }
    HashValue128 hash = Hashing.murmur3_128().hashCharsTo128Bits(text);
    return text.substring(0, Math.min(storable, KEPT_OF_LONG))
        + "…"
        + hex(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
  }

  static String hex(long high, long low) {
    return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }
}
