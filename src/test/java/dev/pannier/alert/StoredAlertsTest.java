package dev.pannier.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.io.Json;
import dev.pannier.state.StoredJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins the form that the alerts' state has on disk and in the warehouse, since format 1. */
class StoredAlertsTest {
  private static final Instant BEGAN = Instant.parse("2026-01-15T05:30:02.114Z");
  private static final String ANNOUNCED =
      """
      {"collect":{"holds":true,"since":"2026-01-15T05:30:02.114Z"},"dead_letters":{"holds":false,"since":"2026-01-15T05:30:03.114Z"}}\
      """;
  private static final String FAILED =
      """
      {"text":"Größen failed: down","route":"Größen","event":"failed","subject":"failed","at":"2026-01-15T05:30:02.114Z"}\
      """;
  private static final String STATE =
      "{\"routes\":{\"Größen\":%s},\"undelivered\":{\"email-1\":[],\"webhook-1\":[%s]}}"
          .formatted(ANNOUNCED, FAILED);

  @TempDir Path data;

  private AlertFile stored(String json) throws IOException {
    Files.writeString(Files.createDirectories(data.resolve("alerts")).resolve("state.json"), json);
    return new AlertFile(data);
  }

  @Test
  void theStateIsWrittenInThatForm() throws IOException {
    new AlertFile(data)
        .update(
            state -> {
              Alert failed =
                  state
                      .apply("Größen", List.of(Finding.of(Condition.COLLECT, "down", BEGAN)))
                      .get(0);
              state.apply(
                  "Größen",
                  List.of(
                      Finding.deadLetters("Größen", 1, 1, BEGAN),
                      Finding.deadLetters("Größen", 0, 0, BEGAN.plusSeconds(1))));
              state.enqueue("webhook-1", failed);
              state.enqueue("email-1", failed);
              state.delivered("email-1", failed);
            });

    assertThat(Files.readString(data.resolve("alerts/state.json"))).isEqualTo(STATE);
  }

  @Test
  void whatIsStoredIsNotAnnouncedAgainButIsStillDelivered() throws IOException {
    AlertState state = stored(Json.parse(STATE).toPrettyString()).read();

    assertThat(state.next("webhook-1"))
        .contains(new Alert("Größen failed: down", "Größen", Alert.Event.FAILED, "failed", BEGAN));
    assertThat(state.apply("Größen", List.of(Finding.of(Condition.COLLECT, "down", Instant.now()))))
        .isEmpty();
    assertThat(state.apply("Größen", List.of(Finding.of(Condition.COLLECT, null, Instant.now()))))
        .map(Alert::event)
        .containsExactly(Alert.Event.RECOVERED);
  }

  @Test
  void theWarehouseHoldsARoutesPartOfIt() throws IOException {
    Announcements shared = StoredJson.read(ANNOUNCED, Announcements.class);

    assertThat(StoredJson.write(shared)).isEqualTo(ANNOUNCED);
    assertThat(stored("{\"routes\":{\"t\":" + ANNOUNCED + "}}").read())
        .isEqualTo(new AlertState(Map.of("t", shared), Map.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{}", "[]", "null", "{\"routes\":{\"t\""})
  void anEmptyOrDamagedFileBeginsAfresh(String json) throws IOException {
    assertThat(stored(json).read()).isEqualTo(new AlertState(Map.of(), Map.of()));
  }

  @Test
  void aChannelKeepsItsLastThousand() {
    AlertState state = new AlertState(Map.of(), Map.of());
    for (int second = 0; second <= 1000; second++) {
      state.enqueue("email-1", Alert.cleared("t", Condition.LOAD, BEGAN.plusSeconds(second)));
    }

    assertThat(state.undelivered().get("email-1")).hasSize(1000);
    assertThat(state.next("email-1")).map(Alert::at).contains(BEGAN.plusSeconds(1));
  }
}
