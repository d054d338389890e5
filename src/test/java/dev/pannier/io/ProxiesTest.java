package dev.pannier.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.error.Secrets;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest {
  private static final URI PLAIN = URI.create("http://api.example/");
  private static final URI SECURE = URI.create("https://api.example/");

  @Test
  void eachSchemeHasItsVariableAndLowerCaseComesFirst() {
    Proxies proxies =
        Proxies.of(
            Map.of(
                "http_proxy", "lower:3128",
                "HTTP_PROXY", "upper:3128",
                "https_proxy", "",
                "HTTPS_PROXY", "https://[::1]/"));
    assertThat(proxies.forAddress(PLAIN))
        .isEqualTo(new Proxies.Proxy("http_proxy", "http", "lower", 3128, null, ""));
    assertThat(proxies.forAddress(SECURE))
        .isEqualTo(new Proxies.Proxy("HTTPS_PROXY", "https", "::1", 443, null, ""));
    assertThat(Proxies.of(Map.of("HTTP_PROXY", "gate:1")).forAddress(SECURE)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"p%40s+s%3Aw%23rd%25", "p@s+s:w#rd%"})
  void aPasswordIsReadEscapedOrNotAndIsASecret(String written) {
    Proxies.Proxy proxy =
        Proxies.of(Map.of("HTTP_PROXY", "http://me:" + written + "@gate:8080")).forAddress(PLAIN);
    assertThat(proxy)
        .isEqualTo(new Proxies.Proxy("HTTP_PROXY", "http", "gate", 8080, "me", "p@s+s:w#rd%"))
        .hasToString("the proxy gate:8080 of HTTP_PROXY");
    assertThat(Secrets.hide(written + " p@s+s:w#rd%")).isEqualTo("*** ***");
  }

  @ParameterizedTest
  @ValueSource(strings = {"socks5://me:hush-1@gate:1080", "http://me:hush-1@gate:99999", "a b"})
  void anotherKindOfAddressIsRefusedWithoutItsValue(String written) {
    assertThatThrownBy(() -> Proxies.of(Map.of("HTTP_PROXY", written)).forAddress(PLAIN))
        .hasMessageContaining("HTTP_PROXY is not")
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *                      | api.example     | true
          other, EXAMPLE         | api.example     | true
          .api.example           | api.example     | true
          *.example              | a.b.example.    | true
          ample,                 | api.example     | false
          api.example:80         | api.example     | true
          api.example:81         | api.example     | false
          my_api                 | my_api:8080     | true
          localhost              | 127.0.0.1       | false
          0.0.1                  | 127.0.0.1       | false
          127.0.0.1              | 127.0.0.1:81    | true
          192.0.2.0/25           | 192.0.2.127     | true
          192.0.2.0/25           | 192.0.2.128     | false
          ::1                    | [0:0::1]:81     | true
          2001:db8::/32          | [2001:db8::7]   | true
          """)
  void noProxyListsDomainsPortsAndNetworks(String list, String host, boolean direct) {
    Proxies proxies = Proxies.of(Map.of("HTTP_PROXY", "gate:1", "NO_PROXY", list));
    assertThat(proxies.forAddress(URI.create("http://" + host + "/")) == null).isEqualTo(direct);
  }
}
