/** The screen for choosing a sharding key. */
@NullMarked
package org.shardscope.app.advise.view;

import org.jspecify.annotations.NullMarked;
