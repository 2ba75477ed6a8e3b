/** The plain Kafka clients that work beside the topology. */
@Internal
@NullMarked
package io.github.oidmint.kafka;

import io.github.oidmint.Internal;
import org.jspecify.annotations.NullMarked;
