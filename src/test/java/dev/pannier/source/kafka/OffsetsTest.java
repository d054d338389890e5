package dev.pannier.source.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.state.StoredJson;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OffsetsTest {
  @Test
  void areStoredAsFormat1StoredThem() {
    String stored = "{\"topic_id\":\"aB-c\",\"next\":{\"0\":7,\"2\":0,\"10\":5000000000}}";
    Offsets offsets = new Offsets("aB-c", Map.of(10, 5_000_000_000L, 0, 7L, 2, 0L));

    assertThat(StoredJson.write(offsets)).isEqualTo(stored);
    assertThat(Offsets.parse(stored)).isEqualTo(offsets);
  }
}
