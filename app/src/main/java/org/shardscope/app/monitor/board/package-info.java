/** What the charts show for a subject, a view and a stretch of time, worked out away from the JavaFX thread. */
@NullMarked
package org.shardscope.app.monitor.board;

import org.jspecify.annotations.NullMarked;
