package dev.pannier.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          15m              | 2026-01-15T10:07+01:00 | 01-15T10:22+01:00 01-15T10:37+01:00
          0 6 * * *        | 2026-01-15T06:00+01:00 | 01-16T06:00+01:00 01-17T06:00+01:00
          0 0 6 * * *      | 2026-01-15T05:00+01:00 | 01-15T06:00+01:00 01-16T06:00+01:00
          0 6 * * 0        | 2026-01-15T05:00+01:00 | 01-18T06:00+01:00 01-25T06:00+01:00
          0 6 * * 7        | 2026-01-15T05:00+01:00 | 01-18T06:00+01:00
          0 6 * * 1-5      | 2026-01-15T07:00+01:00 | 01-16T06:00+01:00 01-19T06:00+01:00
          0 6 * * sat-sun  | 2026-01-15T07:00+01:00 | 01-17T06:00+01:00 01-18T06:00+01:00 01-24T06:00+01:00
          0 6 * * 1#1      | 2026-01-15T07:00+01:00 | 02-02T06:00+01:00
          0 0 6 ? * 1      | 2026-01-15T07:00+01:00 | 01-18T06:00+01:00
          0 6 20 * MON     | 2026-01-15T07:00+01:00 | 01-19T06:00+01:00 01-20T06:00+01:00 01-26T06:00+01:00
          30 2 * * *       | 2026-03-28T03:00+01:00 | 03-29T03:00+02:00 03-30T02:30+02:00
          30 2 * * *       | 2026-10-24T03:00+02:00 | 10-25T02:30+02:00 10-26T02:30+01:00
          */30 * * * *     | 2026-10-25T02:00+02:00 | 10-25T02:30+02:00 10-25T02:00+01:00 10-25T02:30+01:00 10-25T03:00+01:00
          0 * * * *        | 2026-03-29T01:00+01:00 | 03-29T03:00+02:00 03-29T04:00+02:00
          """)
  void firesInBerlinAt(String written, OffsetDateTime from, String firings) {
    Instant time = from.toInstant();
    for (String expected : firings.split(" ", -1)) {
      time = Timing.parse(written).after(time, ZoneId.of("Europe/Berlin"));
      assertThat(time).isEqualTo(OffsetDateTime.parse("2026-" + expected).toInstant());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0s", "daily", "0 6 * *", "61 6 * * *", "0 6 * * 8", "0 6 30 2 *"})
  void refuses(String written) {
    assertThatThrownBy(() -> Timing.parse(written)).isInstanceOf(IllegalArgumentException.class);
  }
}
