package dev.pannier.values;

import java.util.Arrays;
import java.util.Currency;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The signs and codes that stand beside an amount of money. */
public final class Currencies {
  /** Codes that are also words or products, as in TOP 10 and PHP 8. */
  private static final Set<String> WORDS =
      Set.of(
          "ALL", "AMD", "BAM", "BOB", "BSD", "COP", "CUP", "CVE", "GEL", "MAD", "MOP", "PEN", "PHP",
          "SOS", "SSP", "TOP", "TRY");

  private static final Map<String, String> UNITS = units();

  private Currencies() {}

  private static Map<String, String> units() {
    Map<String, String> units = new HashMap<>();
    Arrays.stream(Locale.getISOCountries())
        .map(country -> Currency.getInstance(new Locale("", country)))
        .filter(Objects::nonNull)
        .forEach(currency -> units.put(currency.getCurrencyCode(), currency.getCurrencyCode()));
    // Several countries share each of these, so none is the same as a code.
    for (String shared : "C$ kr kr. Fr. Rs Rs. lei 元".split(" ", -1)) {
      units.put(shared, shared.replace(".", ""));
    }
    String signs =
        "€=EUR £=GBP ₹=INR ₩=KRW 원=KRW 円=JPY ₽=RUB руб=RUB руб.=RUB ₴=UAH грн=UAH ₺=TRY zł=PLN"
            + " Kč=CZK Rp=IDR US$=USD CA$=CAD A$=AUD AU$=AUD NZ$=NZD HK$=HKD S$=SGD R$=BRL MX$=MXN"
            + " NT$=TWD CN¥=CNY JP¥=JPY";
    for (String sign : signs.split(" ", -1)) {
      units.put(sign.substring(0, sign.indexOf('=')), sign.substring(sign.indexOf('=') + 1));
    }
    return Map.copyOf(units);
  }

  /** One name for all the ways to write a currency, or null if this is none. */
  static @Nullable String unit(String written) {
    String unit = UNITS.get(written);
    return unit == null && written.length() == 1 && isSign(written.charAt(0)) ? written : unit;
  }

  /** Every way to write one, but for signs that stand alone. */
  public static Set<String> names() {
    return UNITS.keySet();
  }

  static boolean isWord(String written) {
    return WORDS.contains(written);
  }

  static boolean isSign(char character) {
    return Character.getType(character) == Character.CURRENCY_SYMBOL;
  }
}
