/** Ids for Avro documents in Schema Registry framing. */
@NullMarked
package io.github.oidmint.format.avro;

import org.jspecify.annotations.NullMarked;
