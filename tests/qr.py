"""Reading a QR code off a picture."""

import cv2


def read_qr(image):
    """OpenCV's readers each miss an occasional sound code, so this goes on trying, as a phone that is moved would."""
    sizes = (cv2.resize(image, None, fx=scale, fy=scale) for scale in (1, 1.5, 0.8, 2))
    readers = cv2.QRCodeDetectorAruco(), cv2.QRCodeDetector()
    return next((text for size in sizes for reader in readers if (text := reader.detectAndDecode(size)[0])), "")
