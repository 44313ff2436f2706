/** The topology map, and the actions on keyspaces, shards and tablets. */
@NullMarked
package org.shardscope.app.topology;

import org.jspecify.annotations.NullMarked;
