/** Ids for JSON documents. */
@NullMarked
package io.github.oidmint.format.json;

import org.jspecify.annotations.NullMarked;
