/** The cluster that the window is connected to, and how screens get it. */
@NullMarked
package org.shardscope.app.connections;

import org.jspecify.annotations.NullMarked;
