"""The earlier home of these names. Import them from reviewer.study.detections."""

from reviewer.study.detections import SIGNAL_TYPES, detection_file, limits_of, record_detection

__all__ = ["SIGNAL_TYPES", "detection_file", "limits_of", "record_detection"]
