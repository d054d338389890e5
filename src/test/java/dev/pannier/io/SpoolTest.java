package dev.pannier.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  @Test
  void itemsOfAnySizeComeBackInAnyOrderAndNoFileIsLeft(@TempDir Path folder) throws IOException {
    Random random = new Random(1);
    Map<Long, ByteBuffer> items = new LinkedHashMap<>();
    try (Spool spool = new Spool(folder)) {
      for (int item = 0; item < 2000; item++) {
        byte[] bytes = new byte[random.nextInt(item % 100 == 0 ? 200_000 : 300)];
        random.nextBytes(bytes);
        items.put(spool.append(ByteBuffer.wrap(bytes)), ByteBuffer.wrap(bytes));
      }
      List<Long> offsets = new ArrayList<>();
      for (long offset = 0; offset < spool.size(); offset = spool.next(offset)) {
        offsets.add(offset);
      }
      assertThat(offsets).containsExactlyElementsOf(items.keySet());
      Collections.shuffle(offsets, random);
      offsets.forEach(offset -> assertThat(spool.read(offset)).isEqualTo(items.get(offset)));
    }
    try (Stream<Path> left = Files.list(folder)) {
      assertThat(left).isEmpty();
    }
  }
}
