"""One Plotly figure per function, with no Streamlit."""
