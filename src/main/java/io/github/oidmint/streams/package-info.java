/** The Kafka Streams topology, which turns each input record into one output record or one dead letter. */
@NullMarked
package io.github.oidmint.streams;

import org.jspecify.annotations.NullMarked;
