/** How an id gets into a document's bytes, with a sub-package for each format. */
@NullMarked
package io.github.oidmint.format;

import org.jspecify.annotations.NullMarked;
