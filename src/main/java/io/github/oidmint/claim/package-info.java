/** Makes a node one process's own for good, with nothing but a Kafka topic. */
@NullMarked
package io.github.oidmint.claim;

import org.jspecify.annotations.NullMarked;
