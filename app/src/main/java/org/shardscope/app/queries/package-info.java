/** The statements that the tablets are running now, with their values. */
@NullMarked
package org.shardscope.app.queries;

import org.jspecify.annotations.NullMarked;
