/** Ids for BSON documents. */
@NullMarked
package io.github.oidmint.format.bson;

import org.jspecify.annotations.NullMarked;
