/** Kafka topics, read in batches whose offsets commit with their records. */
@NullMarked
package dev.pannier.source.kafka;

import org.jspecify.annotations.NullMarked;
