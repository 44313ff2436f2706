/** What a literal is to a vindex, once a column of some type has stored or compared it. */
@NullMarked
package org.shardscope.engine.catalog.literal;

import org.jspecify.annotations.NullMarked;
