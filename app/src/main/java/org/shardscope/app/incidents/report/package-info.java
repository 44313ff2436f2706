/** A span of recorded history as one HTML page or as JSON. */
@NullMarked
package org.shardscope.app.incidents.report;

import org.jspecify.annotations.NullMarked;
