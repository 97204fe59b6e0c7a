document.getElementById("openapi").search = location.search; // the token, if there is one
