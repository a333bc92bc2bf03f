// Tells the server the reader's time zone, in which it writes times and reads dates.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `ringi_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
