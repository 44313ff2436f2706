/** What the engine's planner and vindexes need to know of a connected cluster. */
@NullMarked
package org.shardscope.app.catalog;

import org.jspecify.annotations.NullMarked;
