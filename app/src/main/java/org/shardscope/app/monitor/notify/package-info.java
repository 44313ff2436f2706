/** Shows alerts on the desktop. */
@NullMarked
package org.shardscope.app.monitor.notify;

import org.jspecify.annotations.NullMarked;
